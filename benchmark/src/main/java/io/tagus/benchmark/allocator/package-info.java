/** Tagus's allocator beside OpenSearch's, on the same layouts. */
package io.tagus.benchmark.allocator;
