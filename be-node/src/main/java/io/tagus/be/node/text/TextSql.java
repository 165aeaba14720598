package io.tagus.be.node.text;

import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.JsonLayout;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.store.Disk;
import io.tagus.be.node.store.FileStore;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** The SELECT that reads an uploaded file's fields as text. */
public final class TextSql {
    private static final int WRITE_BUFFER_BYTES = 1 << 16;
    private static final int LEAST_LINE_LIMIT = 1 << 18;

    private final FileStore store;

    public TextSql(FileStore store) {
        this.store = store;
    }

    public String select(Task task, Input.Parquet parquet, RecordCounts counts) {
        return ParquetUpload.open(task, store.locateUpload(parquet.fileId()))
                .select(parquet.places(), ZoneId.of(parquet.zone()), counts);
    }

    /** Checks the whole file's shape and encoding first. The SELECT can be used until the task ends. */
    public String select(Task task, Input.Text text, RecordCounts counts) {
        Path csv = store.newScratchPath();
        task.onClose(() -> store.discard(csv));
        JsonLayout json = text.reading().json();
        Rewriter rewriter;
        try (InputStream stored = Files.newInputStream(store.locateUpload(text.fileId()));
                InputStream in = new BufferedInputStream(
                        text.reading().gzip() ? new GZIPInputStream(stored, WRITE_BUFFER_BYTES) : stored);
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(csv), WRITE_BUFFER_BYTES)) {
            Signatures.checkText(in);
            // The JSON parser tells the forms of Unicode apart by itself.
            if (json == null || !text.format().encoding().equals("UTF-8")) {
                EncodingMarks.check(in, text.format());
            }
            InputStream utf8 = Transcoded.of(in, text.format().encoding());
            rewriter = json == null
                    ? new CsvRewriter(utf8, text, counts)
                    : new JsonRewriter(utf8, json, text.reading(), counts);
            rewriter.rewrite(out, task::checkCancelled);
        } catch (ZipException | EOFException e) {
            throw ErrorCode.BAD_VALUE.causedBy(
                    e, "The file is not gzip, or is damaged or cut short. Check the file, and compress_type.");
        } catch (CharacterCodingException e) {
            throw ErrorCode.BAD_VALUE.causedBy(
                    e,
                    "The file is not valid %s. Check the option encoding.",
                    text.format().encoding());
        } catch (IOException e) {
            throw Disk.failure("read the loaded file", e);
        }
        if (rewriter.longestRecord() == 0) {
            List<ColumnType> types = new ArrayList<>(Collections.nCopies(text.fieldCount(), ColumnType.STRING));
            types.add(ColumnType.BIGINT);
            return Sql.noRows(types);
        }
        List<Integer> order = rewriter.fieldOrder();
        // Threads find their first record by looking for a line break, which one inside a value could mislead.
        boolean parallel = !rewriter.sawLineBreakInValue();
        return """
                SELECT %s, c%s FROM read_csv(%s, columns = {%s, c%s: 'BIGINT'}, max_line_size = %s, parallel = %s,
                    auto_detect = false, header = false, delim = '%s', nullstr = '\\N', quote = '"', escape = '"', new_line = '\\n',
                    allow_quoted_nulls = false, compression = 'none', hive_partitioning = false)
                """.formatted(
                        Sql.list(text.fieldCount(), i -> "c" + order.get(i) + " AS c" + i),
                        text.fieldCount(),
                        Sql.path(csv),
                        Sql.list(text.fieldCount(), i -> "c" + i + ": 'VARCHAR'"),
                        text.fieldCount(),
                        Math.max(LEAST_LINE_LIMIT, rewriter.longestRecord() + 2),
                        parallel,
                        (char) CsvRecord.DELIMITER);
    }
}
