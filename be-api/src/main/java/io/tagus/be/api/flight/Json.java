package io.tagus.be.api.flight;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import io.tagus.common.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Requests and answers as JSON. The reader's declared types decide what is built: a name on the wire only chooses among
 * the permitted cases of a sealed interface, or among the classes of SQL values.
 */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Protocol.MOST_JSON_BYTES)
                            .build())
                    .build())
            .annotationIntrospector(new SealedCases())
            .addModules(new Jdk8Module(), SqlValues.module())
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();

    private Json() {}

    /** @throws io.tagus.common.TagusException LIMIT_EXCEEDED, as soon as the JSON passes {@link Protocol#MOST_JSON_BYTES} */
    public static <T> byte[] write(T value, Class<T> type) {
        return write(value, type, Protocol.MOST_JSON_BYTES);
    }

    static <T> byte[] write(T value, Class<T> type, int mostBytes) {
        Bounded bytes = new Bounded(mostBytes);
        try {
            MAPPER.writerFor(type).writeValue(bytes, value);
            return bytes.kept.toByteArray();
        } catch (IOException e) {
            if (bytes.full) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        "The statement needs a message of more than %s MB between two nodes. Give it fewer literal rows, or have it read fewer partitions.",
                        mostBytes >> 20);
            }
            throw ErrorCode.INTERNAL.causedBy(e, "Cannot encode a %s", type.getSimpleName());
        }
    }

    public static <T> T read(byte[] json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw ErrorCode.BACKEND_FAILED.causedBy(
                    e,
                    "Another node sent a %s message that cannot be read. Run the same release of Tagus on every node.",
                    type.getSimpleName());
        }
    }

    /** Writes a case of a sealed interface as {@code {"Case": ...}}. */
    private static final class SealedCases extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated type) {
            return isSealedInterface(type)
                    ? JsonTypeInfo.Value.construct(
                            JsonTypeInfo.Id.NAME, JsonTypeInfo.As.WRAPPER_OBJECT, null, null, false, true)
                    : null;
        }

        @Override
        public @Nullable List<NamedType> findSubtypes(Annotated type) {
            if (!isSealedInterface(type)) {
                return null;
            }
            return Arrays.stream(type.getRawType().getPermittedSubclasses())
                    .map(permitted -> new NamedType(permitted, permitted.getSimpleName()))
                    .toList();
        }

        private static boolean isSealedInterface(Annotated type) {
            return type instanceof AnnotatedClass
                    && type.getRawType().isInterface()
                    && type.getRawType().isSealed();
        }
    }

    private static final class Bounded extends OutputStream {
        private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
        private final int mostBytes;
        private boolean full;

        Bounded(int mostBytes) {
            this.mostBytes = mostBytes;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length > mostBytes - kept.size()) {
                full = true;
                throw new IOException("The message is too large");
            }
            kept.write(bytes, offset, length);
        }
    }
}
