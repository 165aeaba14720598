package io.tagus.fe.server.wiring;

import io.tagus.fe.cluster.repair.MovePlanner;
import io.tagus.fe.cluster.repair.Mover;
import io.tagus.fe.cluster.repair.Repairer;
import io.tagus.fe.cluster.repair.ReplicaChecker;
import io.tagus.fe.cluster.repair.Scrubber;
import io.tagus.fe.cluster.repair.WritePath;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import java.time.Duration;

/** Builds the jobs that move replicas and check their files. */
final class RepairWiring {
    private RepairWiring() {}

    static void wire(Core core, WritePath writePath) {
        Jobs jobs = core.jobs();
        ReplicaChecker checker = new ReplicaChecker(core.sequencer(), core.cluster(), jobs::isStopping);
        Repairer repairer = new Repairer(
                new MovePlanner(core.sequencer(), new ReplicaPlacer(core.cluster(), core.settings())),
                new Mover(core.sequencer(), core.cluster(), writePath, checker, core.moves()),
                core.settings(),
                jobs.workers("move", Repairer.MOST_RUNNING),
                jobs::isStopping);
        Scrubber scrubber = new Scrubber(core.sequencer(), core.cluster(), checker, core.settings(), core.clock());
        jobs.every("repair", () -> Duration.ofSeconds(1), repairer::run);
        jobs.every("scrub", () -> Duration.ofSeconds(1), scrubber::round);
    }
}
