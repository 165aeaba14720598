package io.tagus.be.api.repository;

import org.jspecify.annotations.Nullable;

/** All that a backend needs to reach a repository. */
public sealed interface RepositoryLocation {
    /** What users call the repository, for errors. */
    String name();

    /**
     * A folder that every backend sees under the same path.
     *
     * @param root the absolute path of {@code repository_root}
     * @param folder relative to it
     */
    record Local(String name, String root, String folder) implements RepositoryLocation {}

    /**
     * A place in an S3 bucket.
     *
     * @param prefix empty, or ending in a slash
     */
    record S3(String name, String endpoint, String region, boolean pathStyle, String bucket, String prefix, Keys keys)
            implements RepositoryLocation {}

    /** S3 credentials, which print as nothing. */
    record Keys(
            String accessKey, String secretKey, @Nullable String sessionToken) {
        @Override
        public String toString() {
            return "Keys[hidden]";
        }
    }
}
