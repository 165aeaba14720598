/**
 * Decides where replicas go. It is pure: a {@link io.tagus.fe.cluster.allocator.model.Layout} goes in, and moves come
 * out with the reasons for them. Deciders say where a replica may go; the weight picks among those nodes.
 */
package io.tagus.fe.cluster.allocator;
