package io.tagus.regression

/** A folder laid out like regression-test/, and the runner's command line pointed at it. */
class Workspace {
    final File home
    private final List<String> standingFlags
    /** What the last run printed. */
    String console

    Workspace(File home, String... standingFlags) {
        this.home = home
        this.standingFlags = standingFlags.toList()
    }

    File file(String path) {
        return new File(home, path)
    }

    void write(String path, String text) {
        file(path).parentFile.mkdirs()
        file(path).setText(text, 'UTF-8')
    }

    /** Returns the exit status. */
    int run(String... flags) {
        StringWriter printed = new StringWriter()
        int status = Main.run(home, standingFlags + flags.toList(), new PrintWriter(printed, true))
        console = printed.toString()
        return status
    }

    /** Makes this the body of the suite in suites/a/x.groovy, whose output belongs in data/a/x.out. */
    void suite(String body) {
        write('suites/a/x.groovy', "suite('x') {\n${body}\n}")
    }

    void passes(String body, String... flags) {
        suite(body)
        assert run(flags) == Main.PASSED: console
    }

    void fails(String body, String message, String... flags) {
        suite(body)
        assert run(flags) == Main.FAILED: console
        assert console.contains(message)
    }
}
