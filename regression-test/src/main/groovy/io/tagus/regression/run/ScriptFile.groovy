package io.tagus.regression.run

import groovy.io.FileType
import groovy.transform.CompileStatic
import io.tagus.regression.config.Config
import io.tagus.regression.dsl.SuiteContext
import io.tagus.regression.out.OutFile

/** A .groovy or .sql file under the suite path, and all that follows from where it lies. */
@CompileStatic
class ScriptFile {
    /** From the suite path, with forward slashes. */
    final String path
    final List<String> folders
    final String baseName
    final File file
    private final Config config

    ScriptFile(Config config, String path) {
        this.config = config
        this.path = path
        file = new File(config.suitePath, path)
        folders = path.tokenize('/').init()
        baseName = file.name.substring(0, file.name.lastIndexOf('.'))
    }

    static List<ScriptFile> findAll(Config config) {
        File root = new File(config.suitePath)
        if (!root.directory) {
            throw new IllegalArgumentException("The suite path ${root} is not a folder")
        }
        List<ScriptFile> scripts = []
        root.eachFileRecurse(FileType.FILES) { File file ->
            if (file.name.endsWith('.groovy') || (file.name.endsWith('.sql') && file.parentFile.name != 'ddl')) {
                scripts << new ScriptFile(config, root.relativePath(file))
            }
        }
        return scripts.sort { it.path }
    }

    boolean isLoad() {
        return baseName == 'load'
    }

    boolean isSql() {
        return path.endsWith('.sql')
    }

    boolean isUnder(List<String> parents) {
        return folders.take(parents.size()) == parents
    }

    String getDatabase() {
        return config.getDbNameByFile(file)
    }

    /** The groups of a suite that declares this list, or null for none. */
    List<String> groups(String declared) {
        List<String> groups = Config.split(declared ?: 'default')
        String ranked = folders.reverse().find { it ==~ /.*_p\d+/ }
        if (!declared && ranked != null) {
            groups << ranked.substring(ranked.lastIndexOf('_') + 1)
        }
        return groups.any { it ==~ /p\d+/ } ? groups : groups + 'p0'
    }

    SuiteContext context() {
        return new SuiteContext(config, file, database, outFileUnder(config.dataPath).parentFile)
    }

    OutFile openOutFile() {
        File expected = outFileUnder(config.dataPath)
        boolean generating = config.flags.forceGenOut || (config.flags.genOut && !expected.exists())
        return new OutFile(expected, outFileUnder(config.realDataPath), generating)
    }

    private File outFileUnder(String root) {
        return new File(root, (folders + (baseName + '.out')).join('/'))
    }
}
