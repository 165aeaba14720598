/** The rules of placement. Each gives its verdict with a reason that an operator can read. */
package io.tagus.fe.cluster.allocator.decider;
