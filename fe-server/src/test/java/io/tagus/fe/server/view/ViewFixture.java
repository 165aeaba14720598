package io.tagus.fe.server.view;

import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One {@link ViewServer} for all the tests of a class, and a fresh database for each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ViewFixture {
    static final String INCREMENTAL = "SUCCESS|INCREMENTAL|-";
    static final String REBUILT = "SUCCESS|COMPLETE|-";

    ViewServer views;
    TestServer server;
    String database;

    /** As {@code --backends} takes them. */
    String backends() {
        return "default=1";
    }

    @BeforeAll
    void start(@TempDir Path folder) {
        views = new ViewServer(folder, backends());
        server = views.sql();
    }

    @BeforeEach
    void useFreshDatabase() {
        database = views.freshDatabase();
    }

    @AfterAll
    void stop() {
        views.close();
    }
}
