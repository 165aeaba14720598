/** The block cache, through which files in repositories are read. */
package io.tagus.be.node.cache;
