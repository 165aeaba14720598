package io.tagus.be.api.flight;

import io.tagus.be.api.Authority;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.repository.StoredObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The requests and answers of a {@link io.tagus.be.api.RepositoryAgent}. None is ever compared. */
@SuppressWarnings("ArrayRecordComponent")
final class RepositoryMessages {
    private RepositoryMessages() {}

    record Copy(RepositoryLocation repository, List<DataFile> files) {}

    record Look(RepositoryLocation repository, String key) {}

    record Found(Optional<byte[]> bytes) {}

    record Write(Authority authority, RepositoryLocation repository, String key, byte[] bytes, boolean replace) {}

    record Listed(List<StoredObject> objects) {}

    record Remove(Authority authority, RepositoryLocation repository, List<String> keys) {}

    record Uncache(Authority authority, List<Long> tabletIds, Map<String, Long> mountedFiles) {}
}
