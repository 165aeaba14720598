package io.tagus.regression.out

import groovy.transform.CompileStatic

/** One script's expected output during one run: compared block by block, forwards only, or being generated. */
@CompileStatic
class OutFile {
    private final File expectedFile
    private final File actualFile
    private final boolean generating
    private final List<Block> actual = []
    private Iterator<Block> unread

    OutFile(File expectedFile, File actualFile, boolean generating) {
        this.expectedFile = expectedFile
        this.actualFile = actualFile
        this.generating = generating
    }

    synchronized void check(Block block, List<String> types, String statement) {
        actual << block
        if (!generating) {
            String what = "Block '${block.tag}' of ${expectedFile.name}, for ${statement.trim()}"
            Comparison.check(what, next(block.tag).rows, block.rows, types)
        }
    }

    /** Writes the actual output. It becomes the expected output only if the script passed, and so is whole. */
    synchronized void save(boolean passed) {
        if (actual.empty) {
            return
        }
        for (File file : generating && passed ? [actualFile, expectedFile] : [actualFile]) {
            file.parentFile.mkdirs()
            file.setText(OutFormat.format(actual), 'UTF-8')
        }
    }

    private Block next(String tag) {
        if (unread == null) {
            if (!expectedFile.file) {
                throw new AssertionError((Object) "${expectedFile} does not exist. Write it, or run with -genOut.")
            }
            unread = OutFormat.parse(expectedFile.getText('UTF-8')).iterator()
        }
        while (unread.hasNext()) {
            Block block = unread.next()
            if (block.tag == tag) {
                return block
            }
        }
        throw new AssertionError((Object) "${expectedFile.name} has no block '${tag}' after the blocks already read")
    }
}
