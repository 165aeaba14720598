package io.tagus.be.api.repository;

/** An entry in the listing of a repository. */
public record StoredObject(String key, long bytes) {}
