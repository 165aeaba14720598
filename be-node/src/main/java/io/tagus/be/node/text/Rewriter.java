package io.tagus.be.node.text;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Rewrites a loaded file as standard CSV whose last field numbers the records. */
interface Rewriter {
    int LONGEST_RECORD_BYTES = 16 << 20;

    /** Rewrites the whole file. {@code checkpoint} runs now and then, and may throw to stop it. */
    void rewrite(OutputStream out, Runnable checkpoint) throws IOException;

    /** The bytes of the longest record written; 0 if there was none. */
    int longestRecord();

    /** For each field that the load expects, its place in what was written. */
    List<Integer> fieldOrder();

    boolean sawLineBreakInValue();
}
