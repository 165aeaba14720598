package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.be.api.file.DataFile;
import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Tablet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files are damaged on disk under a tablet that has replicas in groups a and b. */
class DamageTest extends RepairFixture {

    @BeforeEach
    void replicate() {
        allocate("t", "tag.location.a: 1, tag.location.b: 1");
        run("repair");
    }

    private static Path file(String group, int index) {
        return data.resolve("backends")
                .resolve(node(group).embeddedName())
                .resolve("files")
                .resolve(fileIds().get(index));
    }

    private static void decay(String group, int index) throws IOException {
        decay(group, index, 30);
    }

    /** Flips a bit as a disk does, which leaves the file's size and time as they were. Below 0, it counts from the end. */
    private static void decay(String group, int index, int offset) throws IOException {
        Path file = file(group, index);
        FileTime modified = Files.getLastModifiedTime(file);
        byte[] bytes = Files.readAllBytes(file);
        bytes[offset < 0 ? bytes.length + offset : offset] ^= 1;
        Files.setLastModifiedTime(Files.write(file, bytes), modified);
    }

    private static boolean isBad(String group) {
        return tablet().replicaOn(node(group).id()).orElseThrow().isBad();
    }

    private static void mark(String group, Tablet.Mark mark) {
        server.core()
                .sequencer()
                .commit(Replicas.mark(tablet().id(), node(group).id(), mark));
    }

    private static void scrub() {
        server.execute("ADMIN SET FRONTEND CONFIG ('scrub_interval_second' = '0')");
        run("scrub");
        server.execute("ADMIN SET FRONTEND CONFIG ('scrub_interval_second' = '86400')");
    }

    private static void assertIntactIn(String... groups) {
        List<DataFile> files = tablet().contents().files().stream()
                .map(file -> new DataFile(file.id(), file.bytes(), file.checksum(), file.rows()))
                .toList();
        assertThat(replicas()).hasSameSizeAs(groups);
        assertThat(groups).allSatisfy(group -> {
            assertThat(tablet().completeBackendIds()).contains(node(group).id());
            assertThat(backend(group).verify(files)).isEmpty();
        });
        assertThat(rows()).containsExactly("1|0", "2|1");
    }

    @Test
    void aReadThatMissesAFileHasItsReplicaMarkedAndMended() throws IOException {
        Files.delete(file("b", 0));
        server.execute("SET PROPERTY 'resource_tags.location' = 'b'");
        assertThat(server.error("SELECT * FROM t").getMessage()).contains("is missing");

        run("heartbeat", "scrub");
        assertThat(server.error("SELECT * FROM t").getMessage()).contains("marked bad");

        run("repair");
        assertIntactIn("a", "b");
    }

    @Test
    void aReadThatTripsOverDecayHasItsReplicaMended() throws IOException {
        decay("b", 0, -1);
        server.execute("SET PROPERTY 'resource_tags.location' = 'b'");
        assertThat(server.error("SELECT * FROM t").getMessage()).contains("corrupt");

        run("heartbeat", "scrub", "repair");

        assertIntactIn("a", "b");
    }

    @Test
    void theScrubFindsDecayThatNobodyReads() throws IOException {
        decay("a", 1);
        run("heartbeat", "scrub");
        assertThat(isBad("a")).isFalse();

        scrub();
        assertThat(isBad("a")).isTrue();

        run("repair");
        assertIntactIn("a", "b");
    }

    @Test
    void theScrubRestsUntilItHasEarnedTheBytesThatItRead() throws IOException {
        server.execute(
                "CREATE TABLE first (k INT) DISTRIBUTED BY HASH(k) BUCKETS 1 " + ON_A,
                "INSERT INTO first VALUES (1)",
                "DROP TABLE t FORCE",
                "CREATE TABLE t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 1 " + ON_A,
                "INSERT INTO t VALUES (1)",
                "ADMIN SET FRONTEND CONFIG ('scrub_bytes_per_second' = '30000')");
        replicate();
        decay("a", 0);

        scrub();
        run("scrub");
        assertThat(isBad("a")).isFalse();

        server.execute("ADMIN SET FRONTEND CONFIG ('scrub_bytes_per_second' = '16777216')");
        run("scrub");
        assertThat(isBad("a")).isTrue();
    }

    @Test
    void compactionDoesNotMergeADecayedFile() throws IOException {
        List<Long> complete = tablet().completeBackendIds();
        String worker = complete.get((int) (tablet().id() % 2)) == node("a").id() ? "a" : "b";
        List<String> before = fileIds();
        decay(worker, 0);

        run("compaction");
        assertThat(fileIds()).isEqualTo(before);

        run("heartbeat", "scrub", "repair", "compaction");
        assertThat(tablet().contents().segments()).hasSize(1);
        assertIntactIn("a", "b");
    }

    @Test
    void compactionTakesNoBeforeImageFromADecayedSegmentThatStays() throws IOException {
        server.execute(
                "DROP TABLE t FORCE",
                "CREATE TABLE t (k INT NOT NULL, n INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ("
                        + "'replication_allocation' = 'tag.location.a: 1', 'changelog.enable' = 'true', "
                        + "'changelog.need_historical_value' = 'true')",
                IntStream.range(0, 5000)
                        .mapToObj(k -> "(%s, %<s)".formatted(k))
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")),
                "INSERT INTO t VALUES (1, 0)",
                "INSERT INTO t VALUES (2, 0)");
        List<String> before = fileIds();
        decay("a", 0, 30_000);

        run("compaction");

        assertThat(fileIds()).isEqualTo(before);
        decay("a", 0, 30_000);
        run("compaction");
        assertThat(fileIds()).contains(before.get(0)).doesNotContain(before.get(1));
    }

    @Test
    void aCopyPiecesATabletTogetherFromReplicasDamagedInDifferentFiles() throws IOException {
        decay("a", 0);
        decay("b", 1);

        move("c");
        retry();
        run("repair");

        assertIntactIn("c");
    }

    @Test
    void aDropDoesNotRemoveTheOnlyIntactCopy() throws IOException {
        decay("b", 0);

        move("b");
        assertThat(server.core().moves().history())
                .anyMatch(status -> status.error().startsWith("The replica is kept"));

        retry();
        run("repair");
        assertIntactIn("b");
    }

    @Test
    void theLastCompleteReplicaIsNeitherMarkedNorDropped() throws IOException {
        move("a");
        decay("a", 0);

        scrub();
        move("c");

        assertThat(tablet().completeBackendIds()).containsExactly(node("a").id());
        assertThat(server.core().moves().history().get(0).error()).contains("is corrupt on backend");
        assertThatThrownBy(() -> mark("a", Tablet.Mark.BAD)).hasMessageContaining("the only complete one");
    }

    @Test
    void aBadReplicaHoldsUpNoWriteAndKeepsItsMarkAcrossARestart() {
        mark("b", Tablet.Mark.BAD);
        server.execute("INSERT INTO t VALUES (1, 0)");
        server.restart();
        assertThat(isBad("b")).isTrue();

        run("repair");
        assertIntactIn("a", "b");
    }

    @Test
    void keysAreLookedUpOnACompleteReplicaEvenOutsideTheWritersGroup() {
        mark("b", Tablet.Mark.BAD);
        long scanned = backend("a").status().counters().filesScanned();

        server.execute(
                "SET PROPERTY 'resource_tags.location' = 'b'",
                "INSERT INTO t VALUES (1, 5)",
                "SET PROPERTY 'resource_tags.location' = ''");

        assertThat(backend("a").status().counters().filesScanned()).isGreaterThan(scanned);
        assertThat(rows()).containsExactly("1|5", "2|1");
    }
}
