package io.tagus.fe.server.fuzz;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.engine.Answer;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.statement.Query;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.wiring.Core;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Any text is parsed and checked as if for PREPARE, or else refused with an error that is meant for a user. Only a query is run. */
public final class SqlFuzzer {
    private static SqlFuzzer fuzzer;

    private final Engine engine;
    private final Session session;

    SqlFuzzer(TestServer server) {
        Core core = server.core();
        engine = new Engine(core.sequencer(), core.sessions(), core.handlers());
        session = core.sessions().background(engine.account("root", "127.0.0.1").orElseThrow(), "d");
    }

    public static void fuzzerInitialize() {
        fuzzer = new SqlFuzzer(FuzzServer.start(FuzzServer.folder()));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        fuzzer.feed(input);
    }

    void feed(byte[] input) {
        for (String statement : engine.split(new String(input, StandardCharsets.UTF_8))) {
            try {
                if (engine.describe(session, statement).parameterCount() == 0
                        && new SqlParser().parse(statement) instanceof Query) {
                    try (Answer answer = engine.execute(session, statement, List.of())) {
                        answer.nextRow();
                    }
                }
            } catch (TagusException e) {
                if (e.code() == ErrorCode.INTERNAL) {
                    throw e;
                }
            }
        }
    }
}
