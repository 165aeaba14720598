package io.tagus.be.node.text;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tagus.be.api.query.JsonLayout;
import io.tagus.be.api.query.TextReading;
import io.tagus.common.ErrorCode;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads JSON one object at a time. Records are numbered by their place, since one line may hold them all. */
final class JsonRewriter implements Rewriter {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    /** Beyond this, a number keeps its exponent: a few bytes could spell millions of digits. */
    private static final int LARGEST_PLAIN_SCALE = 40;

    /** The parser's advice to programmers, which no header can follow. */
    private static final Pattern LIBRARY_HINT = Pattern.compile(": enable `.*| \\(not recognized as one since.*");

    private final InputStream in;
    private final JsonLayout layout;
    private final JsonPointer root;
    private final TextReading reading;
    private final ZoneId zone;
    private final RecordCounts counts;
    private final CsvRecord record = new CsvRecord();
    private long number;
    private long bytesSinceRecord;
    private int longestRecord;
    private boolean sawLineBreakInValue;

    JsonRewriter(InputStream in, JsonLayout layout, TextReading reading, RecordCounts counts) {
        this.in = in;
        this.layout = layout;
        this.root = JsonPointer.compile(layout.root());
        this.reading = reading;
        this.zone = ZoneId.of(reading.zone());
        this.counts = counts;
    }

    @Override
    public void rewrite(OutputStream out, Runnable checkpoint) throws IOException {
        try (JsonParser parser = MAPPER.createParser(limited(checkpoint))) {
            while (parser.nextToken() != null) {
                // A root that starts with a key cannot be in the outer array itself, so it is in each element.
                if (layout.inArrays()
                        && parser.hasToken(JsonToken.START_ARRAY)
                        && !root.matches()
                        && !root.mayMatchElement()) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        copyDocument(parser, false, out);
                    }
                } else {
                    copyDocument(parser, layout.inArrays(), out);
                }
            }
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw ErrorCode.BAD_VALUE.causedBy(
                    e,
                    "The file is not valid JSON%s: %s%s",
                    at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr(),
                    LIBRARY_HINT.matcher(e.getOriginalMessage()).replaceFirst(""),
                    e.getOriginalMessage().contains("UTF-8")
                            ? ". Name the file's encoding in the header encoding."
                            : "");
        } catch (CharConversionException | NumberFormatException e) {
            throw ErrorCode.BAD_VALUE.causedBy(e, "The file is not valid JSON: %s", e.getMessage());
        }
    }

    @Override
    public int longestRecord() {
        return longestRecord;
    }

    @Override
    public List<Integer> fieldOrder() {
        return IntStream.range(0, layout.fields().size()).boxed().toList();
    }

    @Override
    public boolean sawLineBreakInValue() {
        return sawLineBreakInValue;
    }

    private void copyDocument(JsonParser parser, boolean inArray, OutputStream out) throws IOException {
        if (!copyAt(root, parser, inArray, out)) {
            bytesSinceRecord = 0;
            counts.read();
            number++;
            counts.reject(
                    number,
                    ErrorCode.BAD_VALUE.error(
                            "JSON record %s has nothing at json_root. Check that header, whose keys match in letter case too.",
                            number));
        }
    }

    /** Reads the current value to its end, and copies the records at a path in it. Returns whether it has that path. */
    private boolean copyAt(JsonPointer path, JsonParser parser, boolean inArray, OutputStream out) throws IOException {
        if (path.matches()) {
            copyRecords(parser, inArray, out);
            return true;
        }
        boolean found = false;
        if (parser.currentToken().isStructStart()) {
            boolean array = parser.hasToken(JsonToken.START_ARRAY);
            for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
                JsonPointer rest = array ? path.matchElement(index) : path.matchProperty(parser.currentName());
                if (rest == null) {
                    parser.skipChildren();
                } else {
                    found |= copyAt(rest, parser, inArray, out);
                }
            }
        }
        return found;
    }

    private void copyRecords(JsonParser parser, boolean inArray, OutputStream out) throws IOException {
        if (parser.hasToken(JsonToken.START_ARRAY) != inArray) {
            throw ErrorCode.BAD_VALUE.error(
                    "The JSON on line %s is %s array. Set the header strip_outer_array to %s.",
                    parser.currentTokenLocation().getLineNr(), inArray ? "not an" : "an", !inArray);
        }
        if (!inArray) {
            copyRecord(parser, out);
        }
        while (inArray && parser.nextToken() != JsonToken.END_ARRAY) {
            copyRecord(parser, out);
        }
    }

    private void copyRecord(JsonParser parser, OutputStream out) throws IOException {
        JsonNode object = MAPPER.readTree(parser);
        bytesSinceRecord = 0;
        number++;
        counts.read();
        record.clear();
        boolean found = false;
        boolean wellFormed = true;
        for (JsonLayout.Source source : layout.fields()) {
            JsonNode value = source.isPointer() ? object.at(source.key()) : member(object, source.key());
            found |= !value.isMissingNode();
            String text = value.isMissingNode() ? source.whenAbsent() : text(value);
            wellFormed &= text == null
                    || text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
            addField(text);
        }
        if (!wellFormed) {
            counts.reject(
                    number,
                    ErrorCode.BAD_VALUE.error(
                            "JSON record %s has half of a surrogate pair, which is no character. Mend its \\u escape.",
                            number));
        } else if (found) {
            record.writeTo(out, number);
            longestRecord = Math.max(longestRecord, record.size());
        } else {
            counts.reject(
                    number,
                    ErrorCode.BAD_VALUE.error(
                            "JSON record %s has none of the load's fields. Name its keys in the header columns, or find them with json_root or jsonpaths.",
                            number));
        }
    }

    private void addField(@Nullable String text) {
        record.startField();
        for (byte next : (text == null ? "\\N" : text).getBytes(StandardCharsets.UTF_8)) {
            sawLineBreakInValue |= next == '\n' || next == '\r';
            record.append(next);
        }
        if (reading.datetimeFields().contains(record.fields())) {
            record.moveToZone(zone);
        }
        record.endField(text != null);
    }

    private static JsonNode member(JsonNode object, String key) {
        if (!object.has(key)) {
            for (Map.Entry<String, JsonNode> member : object.properties()) {
                if (member.getKey().equalsIgnoreCase(key)) {
                    return member.getValue();
                }
            }
        }
        return object.path(key);
    }

    private static @Nullable String text(JsonNode value) {
        if (value.isBigDecimal() && Math.abs((long) value.decimalValue().scale()) <= LARGEST_PLAIN_SCALE) {
            return value.decimalValue().toPlainString();
        }
        if (value.isContainerNode()) {
            return value.toString();
        }
        return value.isNull() ? null : value.asText();
    }

    /** The file, which fails before one record can fill the heap. */
    private InputStream limited(Runnable checkpoint) {
        return new FilterInputStream(in) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                checkpoint.run();
                if (bytesSinceRecord > LONGEST_RECORD_BYTES) {
                    throw ErrorCode.LIMIT_EXCEEDED.error(
                            "JSON record %s is longer than %s MB. Send an object for each row.",
                            number + 1, LONGEST_RECORD_BYTES >> 20);
                }
                int count = super.read(target, offset, length);
                bytesSinceRecord += Math.max(0, count);
                return count;
            }
        };
    }
}
