package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalRepositoryTest extends RepositoryFlows {
    @Override
    String definition(String moreProperties) {
        return "WITH LOCAL ON LOCATION '%s' PROPERTIES (%s)".formatted(name, moreProperties);
    }

    @Override
    void whileDown(Runnable checks) throws IOException {
        Path away = Files.move(root().resolve(name), folder.resolve("away"));
        checks.run();
        Files.move(away, root().resolve(name));
    }

    @Test
    void aLocationCannotLeaveTheRoot() throws IOException {
        Path outside = Files.createDirectories(folder.resolve("outside"));
        for (String location :
                List.of("", ".", "..", "../outside", "a/../../outside", outside.toString(), "a//b", "file:a")) {
            assertThat(server.error("CREATE REPOSITORY r WITH LOCAL ON LOCATION '" + location + "'")
                            .getMessage())
                    .contains("must be a folder under repository_root");
        }
        Files.createSymbolicLink(root().resolve("link"), outside);
        for (String location : List.of("link", "link/below")) {
            assertThat(server.error("CREATE REPOSITORY r WITH LOCAL ON LOCATION '" + location + "'")
                            .getMessage())
                    .contains("symbolic link");
        }
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aLinkThatAppearsLaterIsNotFollowed() throws IOException {
        Path data = root().resolve(name).resolve("data");
        Path moved = Files.move(data, folder.resolve("moved"));
        Files.createSymbolicLink(data, moved);

        assertThat(jobs.run("RESTORE SNAPSHOT s FROM " + name)).contains("symbolic link");
        assertThat(jobs.run("BACKUP SNAPSHOT s2 TO " + name)).contains("symbolic link");
        server.execute("DROP SNAPSHOT s ON " + name);
        assertThat(moved).isNotEmptyDirectory();
    }

    private Path root() {
        return folder.resolve("root");
    }
}
