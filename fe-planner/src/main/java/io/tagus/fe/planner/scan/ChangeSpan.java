package io.tagus.fe.planner.scan;

import io.tagus.fe.catalog.model.Partition;

/** The changes of one partition with a TSO above {@code afterTso}, up to and including {@code throughTso}. */
public record ChangeSpan(Partition partition, long afterTso, long throughTso) {}
