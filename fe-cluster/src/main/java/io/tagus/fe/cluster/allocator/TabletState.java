package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Tablet;
import java.util.Set;

/**
 * What the allocator knows of one tablet.
 *
 * @param failedTargets the backends to which a copy of it has just failed, and which are left alone for now
 */
public record TabletState(long tableId, Tablet tablet, Allocation allocation, Set<Long> failedTargets) {}
