package io.tagus.be.api.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.TabletFiles;
import java.util.List;

/**
 * Asks where the live rows with some keys are. NULL equals NULL in a key.
 *
 * @param key the table's key columns, or (TSO, LSN) for the key files of a {@link RowDeletion}
 * @param probes staged segments and key files on this backend, whose keys are looked for
 */
public record KeyLookup(String operationId, TabletFiles tablet, List<Field> key, List<DataFile> probes) {}
