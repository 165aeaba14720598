package io.tagus.be.node;

import static io.tagus.be.node.Requests.assertFails;
import static io.tagus.be.node.cache.Lease.Term.BRIEF;
import static io.tagus.be.node.cache.Lease.Term.LASTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.node.cache.BlockCache;
import io.tagus.be.node.cache.BlockIndex;
import io.tagus.be.node.cache.Layout;
import io.tagus.be.node.cache.Lease;
import io.tagus.be.node.cache.Patience;
import io.tagus.be.node.cache.RemoteFile;
import io.tagus.be.node.repository.Repositories;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Who waits for whom. The test decides when each download runs. */
@Timeout(60)
class BlockCacheTest {
    private static final Patience FOREVER = new Patience(() -> {});
    private static final Patience NONE = new Patience(() -> {
        throw ErrorCode.INTERRUPTED.error("Cancelled");
    });

    private static Mounted mounted;
    private static RemoteFile file;

    private final BlockingQueue<Runnable> downloads = new LinkedBlockingQueue<>();
    private volatile boolean paused;
    private BlockCache cache;
    private Layout layout;

    @BeforeAll
    static void writeThreeColumnsOfOneSize(@TempDir Path root) {
        mounted = new Mounted(root);
        SegmentFile segment = mounted.write(
                "SELECT hash(range) >> 1, hash(-range) >> 1, hash(range * 7) >> 1 FROM range(10000)",
                Collections.nCopies(3, ColumnType.BIGINT));
        file = new RemoteFile(mounted.location(), 1, segment.file());
    }

    @AfterAll
    static void stop() {
        mounted.close();
    }

    @BeforeEach
    void makeRoomForTwoColumnsAndLastingRoomForOne(@TempDir Path folder) {
        Executor background = work -> {
            if (paused) {
                downloads.add(work);
            } else {
                work.run();
            }
        };
        cache = new BlockCache(folder, file.file().bytes() * 3 / 4, new Repositories(new Random(1))::at, background);
        layout = cache.layout(file, FOREVER);
    }

    @Test
    void aReaderThatComesDuringADownloadWaitsForIt() throws InterruptedException {
        paused = true;
        CompletableFuture<Optional<Lease>> first = start("f1", FOREVER);
        Runnable download = downloads.take();
        CountDownLatch waiting = new CountDownLatch(2);
        CompletableFuture<Optional<Lease>> second = start("f1", new Patience(waiting::countDown));
        waiting.await();

        download.run();

        assertThat(second.join().orElseThrow().path())
                .isEqualTo(first.join().orElseThrow().path());
        assertThat(cache.status().missCount()).isEqualTo(1);
    }

    @Test
    void aQueryThatIsCancelledDuringADownloadGivesItsRoomBack() {
        long before = cache.status().usedBytes();
        paused = true;
        Patience untilAsked = new Patience(
                () -> (downloads.isEmpty() ? FOREVER : NONE).checkCancelled().run());

        assertFails(ErrorCode.INTERRUPTED, () -> lease("f1", LASTING, untilAsked));

        assertThat(cache.status().usedBytes()).isEqualTo(before);
        paused = false;
        assertThat(lease("f1", LASTING, FOREVER)).isPresent();
    }

    @Test
    void lastingLeasesAreRefusedAndBriefOnesWait() throws InterruptedException {
        Lease lasting = lease("f1", LASTING, FOREVER).orElseThrow();
        assertThat(lease("f2", LASTING, FOREVER)).isEmpty();
        Lease brief = lease("f2", BRIEF, FOREVER).orElseThrow();
        CountDownLatch waiting = new CountDownLatch(3);
        CompletableFuture<Optional<Lease>> third = start("f3", new Patience(waiting::countDown));
        waiting.await();
        assertThat(cache.status().missCount()).isEqualTo(2);

        brief.close();

        assertThat(third.join().orElseThrow().path()).exists();
        assertThat(lasting.path()).exists();
        assertThat(brief.path()).doesNotExist();
    }

    @Test
    void theLeastRecentlyUsedGoesFirst() {
        Stream.of("f1", "f2", "f1", "f3")
                .forEach(column -> lease(column, BRIEF, FOREVER).orElseThrow().close());

        // Whatever is not here has to be waited for.
        assertThat(lease("f1", BRIEF, NONE)).isPresent();
        assertFails(ErrorCode.INTERRUPTED, () -> lease("f2", BRIEF, NONE));
    }

    @Test
    void aFileThatFailsItsChecksumGetsNoIndex(@TempDir Path folder) throws IOException {
        byte[] bytes = Files.readAllBytes(mounted.local(file.file()));
        bytes[bytes.length / 2] ^= 1;
        Path decayed = Files.write(folder.resolve("decayed"), bytes);

        assertFails(ErrorCode.BACKEND_FAILED, () -> BlockIndex.build(decayed, file.file()))
                .contains(file.file().id());
    }

    private Optional<Lease> lease(String column, Lease.Term term, Patience patience) {
        return cache.lease(file, layout, layout.select(Set.of(column), List.of()), term, false, patience);
    }

    private CompletableFuture<Optional<Lease>> start(String column, Patience patience) {
        return CompletableFuture.supplyAsync(() -> lease(column, BRIEF, patience), work -> new Thread(work).start());
    }
}
