/**
 * Decides where replicas go. It is pure: a {@link io.tagus.fe.cluster.allocator.ClusterState} goes in, and placements
 * come out with the reasons for them. Deciders say where a replica may go; the weight picks among those nodes.
 */
package io.tagus.fe.cluster.allocator;
