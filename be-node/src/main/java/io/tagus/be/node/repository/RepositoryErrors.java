package io.tagus.be.node.repository;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;

/** The errors that every kind of repository gives alike. */
public final class RepositoryErrors {
    private RepositoryErrors() {}

    public static TagusException missing(String repository, String key) {
        return ErrorCode.REPOSITORY.error(
                "Object '%s' is missing from repository '%s'. Put it back, or use another snapshot.", key, repository);
    }

    public static TagusException truncated(String repository, String key) {
        return damaged(repository, key, "it is truncated");
    }

    public static TagusException damaged(String repository, String key, String how) {
        return ErrorCode.REPOSITORY.error(
                "Object '%s' in repository '%s' is damaged: %s. Put back an intact copy, or use another snapshot.",
                key, repository, how);
    }

    static TagusException failed(String repository, String action, String key, String reason) {
        return ErrorCode.REPOSITORY.error(
                "Repository '%s' could not %s '%s': %s. Check that it is up, and its location and properties.",
                repository, action, key, reason);
    }
}
