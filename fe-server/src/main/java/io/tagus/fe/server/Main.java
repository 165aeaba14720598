package io.tagus.fe.server;

import io.tagus.common.TagusException;
import io.tagus.fe.server.wiring.NodeCounts;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The command line, which {@code bin/tagus} runs. It exits with 2 for bad arguments, and 1 if it cannot start. */
@Command(
        name = "tagus",
        versionProvider = Version.class,
        description = "An analytical database that speaks the MySQL protocol and the Apache Doris dialect.",
        subcommands = {
            StartCommand.class,
            FrontendCommand.class,
            BackendCommand.class,
            MoveCatalogCommand.class,
            RestoreCatalogCommand.class,
            RehearseCommand.class
        })
public final class Main {
    /** A mistyped argument is quoted in its error, but never past where the secret may begin. */
    private static final Pattern TOKEN_VALUE = Pattern.compile("(?is)(token|password|meta_url|secret|access_key).+");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .registerConverter(NodeCounts.class, Main::nodeCounts)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler((error, arguments) -> {
                    CommandLine command = error.getCommandLine();
                    String name = command.getCommandSpec().qualifiedName();
                    String problem = TOKEN_VALUE
                            .matcher(String.valueOf(error.getMessage()))
                            .replaceFirst("$1***");
                    command.getErr().println("tagus: " + problem + " (see " + name + " --help)");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    if (!(error instanceof TagusException)) {
                        throw error;
                    }
                    command.getErr().println("tagus: " + error.getMessage());
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    private static NodeCounts nodeCounts(String text) {
        try {
            return NodeCounts.parse(text);
        } catch (TagusException e) {
            TypeConversionException refusal = new TypeConversionException(e.getMessage());
            refusal.initCause(e);
            throw refusal;
        }
    }
}
