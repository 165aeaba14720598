/** The values that go into the allocator, and those that come out. */
package io.tagus.fe.cluster.allocator.model;
