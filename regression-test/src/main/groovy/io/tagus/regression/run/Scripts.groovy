package io.tagus.regression.run

import groovy.io.FileType
import groovy.transform.CompileStatic
import io.tagus.regression.dsl.Suite
import io.tagus.regression.jdbc.SqlText
import org.awaitility.Awaitility
import org.codehaus.groovy.control.CompilerConfiguration
import org.codehaus.groovy.control.customizers.ImportCustomizer

/** Compiles and evaluates scripts. */
@CompileStatic
class Scripts {
    static List<SuiteDefinition> suitesOf(ScriptFile source) {
        if (source.sql) {
            return [sqlSuite(source)]
        }
        SuiteScript script = (SuiteScript) shell(SuiteScript).parse(source.file)
        script.scriptFile = source
        script.binding.setVariable('context', source.context())
        script.run()
        return script.declaredSuites
    }

    static List<File> pluginsIn(File folder) {
        List<File> plugins = []
        if (folder.directory) {
            folder.eachFileRecurse(FileType.FILES) { File file -> plugins << file }
        }
        return plugins.findAll { it.name.endsWith('.groovy') }.sort()
    }

    static void runPlugin(File plugin) {
        shell(Script).evaluate(plugin)
    }

    private static SuiteDefinition sqlSuite(ScriptFile source) {
        String name = source.baseName
        List<String> statements = SqlText.split(source.file.getText('UTF-8'))
        return new SuiteDefinition(source, name, source.groups(null), { Suite suite ->
            for (int i = 0; i < statements.size(); i++) {
                suite.quickTest(i == 0 ? name : name + '_' + (i + 1), statements[i], name.endsWith('_order'))
            }
        })
    }

    /** A shell for each script, because scripts in different folders share class names. */
    private static GroovyShell shell(Class<? extends Script> base) {
        CompilerConfiguration compiler = new CompilerConfiguration()
        compiler.sourceEncoding = 'UTF-8'
        compiler.scriptBaseClass = base.name
        compiler.addCompilationCustomizers(new ImportCustomizer().addImports(Suite.name, Awaitility.name))
        return new GroovyShell(Scripts.classLoader, new Binding(), compiler)
    }
}
