/** Repositories: objects in a folder or in S3, and the copying of data files to and from them. */
package io.tagus.be.node.repository;
