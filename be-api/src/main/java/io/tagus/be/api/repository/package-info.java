/** Where a repository is, how its objects are named, and what a backend does with them. */
package io.tagus.be.api.repository;
