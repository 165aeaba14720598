package io.tagus.be.api.flight;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;

/**
 * SQL values in JSON, where a request declares them as {@code Object}. Text, integers and booleans are JSON's own. The
 * others are {@code {"tag": "text"}}, which keeps their class, a decimal's scale, NaN and negative zero.
 */
final class SqlValues {
    private record Tagged<T>(String tag, Class<T> type, Function<String, T> parse) {
        void addTo(SimpleModule module) {
            module.addSerializer(type, new JsonSerializer<T>() {
                @Override
                public void serialize(T value, JsonGenerator json, SerializerProvider provider) throws IOException {
                    json.writeStartObject();
                    json.writeStringField(tag, value.toString());
                    json.writeEndObject();
                }
            });
            module.addDeserializer(type, new Reader<>(type));
        }
    }

    private static final List<Tagged<?>> TAGGED = List.of(
            new Tagged<>("float", Float.class, Float::valueOf),
            new Tagged<>("double", Double.class, Double::valueOf),
            new Tagged<>("decimal", BigDecimal.class, BigDecimal::new),
            new Tagged<>("date", LocalDate.class, LocalDate::parse),
            new Tagged<>("datetime", LocalDateTime.class, LocalDateTime::parse));

    private SqlValues() {}

    static SimpleModule module() {
        SimpleModule module = new SimpleModule();
        TAGGED.forEach(tagged -> tagged.addTo(module));
        return module.addDeserializer(Object.class, new Reader<>(Object.class));
    }

    private static final class Reader<T> extends JsonDeserializer<T> {
        private final Class<T> declared;

        Reader(Class<T> declared) {
            this.declared = declared;
        }

        @Override
        public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return declared.cast(
                    switch (json.currentToken()) {
                        case VALUE_STRING -> json.getText();
                        case VALUE_NUMBER_INT -> json.getLongValue();
                        case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
                        default -> tagged(json, context);
                    });
        }

        private Object tagged(JsonParser json, DeserializationContext context) throws IOException {
            String tag = json.isExpectedStartObjectToken() ? json.nextFieldName() : null;
            String text = json.nextTextValue();
            if (text != null && json.nextToken() == JsonToken.END_OBJECT) {
                for (Tagged<?> known : TAGGED) {
                    if (known.tag().equals(tag)) {
                        return known.parse().apply(text);
                    }
                }
            }
            return context.reportInputMismatch(declared, "Not a SQL value");
        }
    }
}
