package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;

/** What the rules may ask of the choice of replicas. A request that is granted binds that choice. */
public interface Locality {
    /**
     * Has one backend read bucket i of every partition of the scans, for each i, if the replicas allow it.
     *
     * @param scans whose partitions all have the same number of buckets
     */
    boolean keepBucketsTogether(List<TabletScan> scans);

    /**
     * Has the spread scans read only on backends that hold all of the whole ones, if the replicas allow it and the
     * whole ones are the smaller.
     */
    boolean keepBeside(List<TabletScan> spread, List<TabletScan> whole);
}
