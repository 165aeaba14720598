package io.tagus.be.api.query;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads Arrow batches row by row. It holds one batch, and pulls the next only when that one is used up. */
final class BatchCursor implements RowCursor {
    private final BatchStream batches;
    private BatchColumn[] columns = new BatchColumn[0];
    private int rows;
    private int position;
    private boolean ended;

    BatchCursor(BatchStream batches) {
        this.batches = batches;
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        List<@Nullable Object> row = new ArrayList<>(columns.length);
        return next(row::add) ? row : null;
    }

    @Override
    public boolean next(ValueSink sink) {
        while (position == rows) {
            if (ended || !batches.next()) {
                ended = true;
                return false;
            }
            columns = batches.batch().getFieldVectors().stream()
                    .map(BatchColumn::new)
                    .toArray(BatchColumn[]::new);
            rows = batches.batch().getRowCount();
            position = 0;
        }
        for (BatchColumn column : columns) {
            column.read(position, sink);
        }
        position++;
        return true;
    }

    @Override
    public void close() {
        ended = true;
        position = rows;
        batches.close();
    }
}
