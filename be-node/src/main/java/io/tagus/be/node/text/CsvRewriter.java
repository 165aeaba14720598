package io.tagus.be.node.text;

import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.TextFormat;
import io.tagus.be.api.query.TextReading;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rewrites a loaded file as {@link CsvRecord}s whose last field is the line on which each record starts.
 *
 * <p>DuckDB's reader takes no line delimiter of the user's choice, no separator over four bytes, no mix of LF and CRLF
 * and no trailing separator, and it numbers records only on one thread. After this pass it needs none of that.
 */
final class CsvRewriter implements Rewriter {

    private static final byte[] BYTE_ORDER_MARK = HexFormat.of().parseHex("efbbbf");
    private static final byte[] CRLF = {'\r', '\n'};
    /** After the escape, each of these stands for the character at its place in {@link #CONTROLS}. */
    private static final String CONTROL_LETTERS = "0bnrtZ";

    private static final String CONTROLS = "\0\b\n\r\t\032";
    private static final int RECORDS_BETWEEN_CHECKS = 4096;

    private static final int LINES_SEARCHED = 20;

    /** Of two that fit, the first is suggested: a comma is the likeliest to be part of a value. */
    private static final List<String> USUAL_SEPARATORS = List.of("\1", "\t", "|", ";", ",");

    private final Lookahead in;
    private final int fieldCount;
    private final TextFormat format;
    private final TextReading reading;
    private final RecordCounts counts;
    private final Header header;
    private final ZoneId zone;
    /** By place in the file. */
    private final boolean[] datetimes;

    private final byte[] separator;
    private final byte[] lineDelimiter;
    private final boolean acceptsCrlf;
    /** Whether a line can be split at one byte. */
    private final boolean hasPlainLines;
    /** Empty if the format has none, as is {@link #escape}. */
    private final byte[] quote;

    private final byte[] escape;
    /** The bytes at which copying must stop and look. */
    private final boolean[] stops = new boolean[256];

    private final CsvRecord record = new CsvRecord();
    private long line = 1;
    private long recordLine = 1;

    /** The line of a header that the load does not skip; 0 if there is none. */
    private long headerLine;

    private int longestRecord;
    private boolean sawLineBreakInValue;
    private boolean fieldHasEscape;
    private boolean recordHasBareLineBreak;

    CsvRewriter(InputStream in, Input.Text text, RecordCounts counts) {
        this.in = new Lookahead(in);
        this.fieldCount = text.fieldCount();
        this.format = text.format();
        this.counts = counts;
        this.header = new Header(text);
        this.reading = text.reading();
        this.zone = ZoneId.of(reading.zone());
        this.datetimes = new boolean[fieldCount];
        this.separator = delimiter("column separator", format.columnSeparator());
        this.lineDelimiter = delimiter("line delimiter", format.lineDelimiter());
        this.acceptsCrlf = format.lineDelimiter().equals("\n");
        this.quote = Objects.toString(format.enclose(), "").getBytes(StandardCharsets.UTF_8);
        this.escape = Objects.equals(format.escape(), format.enclose())
                ? new byte[0]
                : Objects.toString(format.escape(), "").getBytes(StandardCharsets.UTF_8);
        for (byte[] token : List.of(separator, lineDelimiter, quote, escape)) {
            if (token.length > 0) {
                stops[token[0] & 0xFF] = true;
            }
        }
        stops['"'] = true;
        stops['\r'] = true;
        stops['\n'] = true;
        stops[0] = true;
        stops[CsvRecord.DELIMITER] = true;
        this.hasPlainLines = acceptsCrlf
                && separator.length == 1
                && !isLineBreak(separator[0])
                && Stream.of(quote, escape, new byte[] {'"'})
                        .noneMatch(token -> token.length > 0 && token[0] == separator[0]);
    }

    @Override
    public void rewrite(OutputStream out, Runnable checkpoint) throws IOException {
        in.skip(BYTE_ORDER_MARK);
        while (line <= format.skipLines() && !in.atEnd()) {
            ignoreLine();
        }
        surveyFirstLines();
        reading.datetimeFields().forEach(field -> datetimes[header.order().get(field)] = true);
        for (long records = 0; !in.atEnd(); records++) {
            if (records % RECORDS_BETWEEN_CHECKS == 0) {
                checkpoint.run();
            }
            if (!skipLineEnd() && readRecord()) {
                record.writeTo(out, recordLine);
                longestRecord = Math.max(longestRecord, record.size());
            }
        }
    }

    @Override
    public int longestRecord() {
        return longestRecord;
    }

    @Override
    public List<Integer> fieldOrder() {
        return header.order();
    }

    @Override
    public boolean sawLineBreakInValue() {
        return sawLineBreakInValue;
    }

    /**
     * Finds what would explain a rejected record: a header that is not skipped, or another separator. Such a header is
     * itself rejected, unless the load lists its fields.
     */
    private void surveyFirstLines() throws IOException {
        List<String> lines = Pattern.compile(Pattern.quote(format.lineDelimiter()))
                .splitAsStream(in.preview())
                .limit(LINES_SEARCHED)
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            if (header.isNamedBy(lines.get(i))) {
                headerLine = line + i;
                counts.suspect(
                        "The header is on line %1$s: skip through it with the format csv and skip_lines: %1$s, or with IGNORE %1$s LINES."
                                .formatted(headerLine));
                return;
            }
        }
        if (linesSplitBy(format.columnSeparator(), lines) == 0) {
            USUAL_SEPARATORS.stream()
                    .filter(other -> fieldCount > 1 && linesSplitBy(other, lines) > 0)
                    .max(Comparator.comparing(other -> linesSplitBy(other, lines)))
                    .ifPresent(
                            other -> counts.suspect("The file's separator seems to be '%s'.".formatted(shown(other))));
        }
    }

    private long linesSplitBy(String candidate, List<String> lines) {
        return lines.stream()
                .filter(text -> text.split(Pattern.quote(candidate), -1).length >= fieldCount)
                .count();
    }

    private static String shown(String separator) {
        return separator.replace("\t", "\\t").replace("\1", "\\x01");
    }

    /** With the wrong delimiter the whole file is one line, and ignoring that would load nothing without a word. */
    private void ignoreLine() throws IOException {
        recordLine = line;
        boolean afterBreak = false;
        boolean severalLines = false;
        ByteArrayOutputStream start = new ByteArrayOutputStream();
        while (!skipLineEnd()) {
            if (in.atEnd()) {
                if (severalLines) {
                    throw wrongLineDelimiter();
                }
                break;
            }
            byte next = in.take();
            if (start.size() < Header.LONGEST_BYTES) {
                start.write(next);
            }
            boolean isBreak = isLineBreak(next);
            severalLines |= afterBreak && !isBreak;
            afterBreak = isBreak;
        }
        header.read(start.toString(StandardCharsets.UTF_8), recordLine);
    }

    /** Returns false for a line of spaces that cannot be a record, and for a record that is left out. */
    private boolean readRecord() throws IOException {
        record.clear();
        recordHasBareLineBreak = false;
        recordLine = line;
        // DuckDB would take the start of a bare first record for a byte order mark, if it looked like one.
        if (hasPlainLines && longestRecord > 0 && in.copyPlainLine(stops, separator[0], datetimes, record)) {
            line++;
        } else {
            readFields();
        }
        if (fieldCount > 1 && record.isSpaces()) {
            return false;
        }
        counts.read();
        if (record.fields() == fieldCount + 1 && record.endsBlank()) {
            record.dropLastField();
        }
        if (!record.isUtf8()) {
            return reject(ErrorCode.BAD_VALUE.error(
                    "The record on line %s is not valid UTF-8. Name the file's encoding, such as windows-1252 or gbk, in the option encoding, or convert it with iconv.",
                    recordLine));
        }
        if (record.fields() != fieldCount) {
            if (recordHasBareLineBreak) {
                throw wrongLineDelimiter();
            }
            return reject(wrongFieldCount());
        }
        if (recordLine == headerLine && !reading.listed()) {
            return reject(ErrorCode.BAD_VALUE.error(
                    "The record on line %s has the names of the table's columns. If it is a row, list the columns.",
                    recordLine));
        }
        if (fieldCount > 1 && record.isBlank()) {
            return reject(ErrorCode.BAD_VALUE.error(
                    "The record on line %s has only separators, as a spreadsheet saves an empty row. "
                            + "Delete the line, or write \\N in a field if it is a row.",
                    recordLine));
        }
        return true;
    }

    private void readFields() throws IOException {
        record.clear();
        boolean more = true;
        while (more) {
            record.startField();
            fieldHasEscape = false;
            boolean enclosed = quote.length > 0 && in.skip(quote);
            more = enclosed ? readEnclosed() : readBare();
            boolean trimmed = !enclosed && format.trimsQuotes() && record.trimQuotes();
            if (record.fields() < fieldCount && datetimes[record.fields()]) {
                record.moveToZone(zone);
            }
            record.endField(enclosed || trimmed || fieldHasEscape);
        }
    }

    private boolean reject(TagusException fault) {
        counts.reject(recordLine, fault);
        return false;
    }

    /** Reads a field and what ends it. Returns whether another field follows. */
    private boolean readBare() throws IOException {
        while (true) {
            copyPlainBytes();
            if (skipSeparator()) {
                return true;
            }
            if (skipLineEnd() || in.atEnd()) {
                return false;
            }
            if (!readEscape()) {
                recordHasBareLineBreak |= isLineBreak(in.peek());
                copyOneByte();
            }
        }
    }

    /** Like {@link #readBare}, for a field whose opening quote has been read. */
    private boolean readEnclosed() throws IOException {
        while (true) {
            copyPlainBytes();
            if (in.atEnd()) {
                throw badQuote("has a quote that is never closed");
            }
            if (readEscape()) {
                continue;
            }
            if (in.skip(quote)) {
                if (!in.skip(quote)) {
                    return endEnclosed();
                }
                appendAll(quote);
            } else {
                if (in.startsWith(lineDelimiter)) {
                    line++;
                }
                copyOneByte();
            }
        }
    }

    /** Reads an escape, if one comes next. Before a character that needs none, it is an ordinary character itself. */
    private boolean readEscape() throws IOException {
        if (escape.length == 0 || !in.skip(escape)) {
            return false;
        }
        if (in.startsWith(lineDelimiter)) {
            line++;
        }
        for (byte[] token : List.of(escape, quote, lineDelimiter, separator)) {
            if (token.length > 0 && in.skip(token)) {
                appendAll(token);
                fieldHasEscape = true;
                return true;
            }
        }
        int control = in.atEnd() ? -1 : CONTROL_LETTERS.indexOf(in.peek());
        if (control < 0) {
            appendAll(escape);
        } else {
            in.take();
            append((byte) CONTROLS.charAt(control));
            fieldHasEscape = true;
        }
        return true;
    }

    private boolean endEnclosed() throws IOException {
        if (skipSeparator()) {
            return true;
        }
        if (skipLineEnd() || in.atEnd()) {
            return false;
        }
        throw badQuote("has text after a closing quote");
    }

    /** Where one delimiter starts with the other, as {@code |\n} does with {@code |}, the longer one counts. */
    private boolean skipSeparator() throws IOException {
        return !(lineDelimiter.length > separator.length && in.startsWith(lineDelimiter)) && in.skip(separator);
    }

    private boolean skipLineEnd() throws IOException {
        boolean found = in.skip(lineDelimiter) || (acceptsCrlf && in.skip(CRLF));
        if (found) {
            line++;
        }
        return found;
    }

    private void copyPlainBytes() {
        in.copyUntil(stops, record);
        if (record.size() > LONGEST_RECORD_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The record on line %s is longer than %s MB. Check LINES TERMINATED BY or line_delimiter, and that its quotes close.",
                    recordLine, LONGEST_RECORD_BYTES >> 20);
        }
    }

    private void copyOneByte() {
        append(in.take());
    }

    private void append(byte value) {
        sawLineBreakInValue |= isLineBreak(value);
        record.append(value);
    }

    private void appendAll(byte[] token) {
        for (byte value : token) {
            append(value);
        }
    }

    private static boolean isLineBreak(byte value) {
        return value == '\n' || value == '\r';
    }

    private TagusException wrongLineDelimiter() {
        return ErrorCode.BAD_VALUE.error(
                "Line %s runs on past line breaks that are not '%s'. Name the file's line ending in "
                        + "LINES TERMINATED BY or line_delimiter: '\\n' for LF and CRLF, or '\\r' for CR alone.",
                recordLine, format.lineDelimiter().replace("\r", "\\r").replace("\n", "\\n"));
    }

    private TagusException wrongFieldCount() {
        String advice = record.fields() > fieldCount && quote.length == 0
                ? "If values are in quotes, name the quote in the option \"enclose\"; to leave out fields, list the columns."
                : "To load other fields than the table has, list the columns; to skip a header, add IGNORE 1 LINES or skip_lines.";
        return ErrorCode.VALUE_COUNT.error(
                "The record on line %s has %s %s, but the load expects %s. Check column_separator or COLUMNS TERMINATED BY, which is '%s'. %s",
                recordLine,
                record.fields(),
                record.fields() == 1 ? "field" : "fields",
                fieldCount,
                shown(format.columnSeparator()),
                advice);
    }

    private TagusException badQuote(String fault) {
        return ErrorCode.BAD_VALUE.error(
                "The record on line %s %s. Check the options \"enclose\" and \"escape\".", recordLine, fault);
    }

    private static byte[] delimiter(String what, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length == 0 || bytes.length > Lookahead.LONGEST_TOKEN) {
            throw ErrorCode.INVALID.error("The %s must have from 1 to %s bytes", what, Lookahead.LONGEST_TOKEN);
        }
        return bytes;
    }
}
