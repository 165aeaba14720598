package io.tagus.fe.cluster.repair;

import io.tagus.be.api.file.DataFile;
import io.tagus.fe.catalog.model.Contents;
import java.util.ArrayList;
import java.util.List;

/** Splits files among calls to a backend, so that each call is short, and work can report or stop between them. */
public final class FileBatches {
    private static final int MOST_FILES = 32;
    private static final long MOST_BYTES = 64L << 20;

    private FileBatches() {}

    public static List<List<DataFile>> of(List<Contents.File> files) {
        List<List<DataFile>> batches = new ArrayList<>();
        List<DataFile> batch = new ArrayList<>();
        long bytes = 0;
        for (Contents.File file : files) {
            if (batches.isEmpty() || batch.size() == MOST_FILES || bytes + file.bytes() > MOST_BYTES) {
                batch = new ArrayList<>();
                batches.add(batch);
                bytes = 0;
            }
            batch.add(new DataFile(file.id(), file.bytes(), file.checksum(), file.rows()));
            bytes += file.bytes();
        }
        return batches;
    }
}
