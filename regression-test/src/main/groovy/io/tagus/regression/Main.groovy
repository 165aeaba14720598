package io.tagus.regression

import groovy.transform.CompileStatic
import io.tagus.regression.config.Config
import io.tagus.regression.config.Flags
import io.tagus.regression.run.Outcome
import io.tagus.regression.run.Runner
import picocli.CommandLine

/** The command line of the runner. */
@CompileStatic
class Main {
    static final int PASSED = 0
    static final int FAILED = 1
    static final int MISUSED = 2

    static void main(String[] arguments) {
        File home = new File(System.getProperty('regression.home', '.'))
        System.exit(run(home, arguments.toList(), new PrintWriter(System.out, true)))
    }

    /** Returns the exit status. {@code home} holds conf/, and is where the configuration's relative paths start. */
    static int run(File home, List<String> arguments, PrintWriter console) {
        try {
            Flags flags = Flags.parse(arguments)
            if (flags.help) {
                new CommandLine(new Flags()).usage(console)
                return PASSED
            }
            Runner runner = new Runner(Config.load(home, flags), console)
            List<Outcome> outcomes = runner.run()
            return outcomes.any { it.failed } ? FAILED : PASSED
        } catch (CommandLine.ParameterException | IllegalArgumentException e) {
            console.println(e.message)
            return MISUSED
        }
    }
}
