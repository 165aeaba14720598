package io.tagus.fe.catalog.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Entity;

/** An entity as stored: its kind is the simple name of a record in the model package, and its body is JSON. */
final class EntityCodec {
    private final ObjectMapper json = JsonMapper.builder()
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    String kind(Entity entity) {
        return entity.getClass().getSimpleName();
    }

    String body(Entity entity) {
        try {
            return json.writeValueAsString(entity);
        } catch (JsonProcessingException e) {
            throw ErrorCode.INTERNAL.causedBy(e, "Cannot encode %s %s", kind(entity), entity.id());
        }
    }

    Entity decode(long id, String kind, String body) {
        try {
            Class<?> type = Class.forName(Entity.class.getPackageName() + "." + kind);
            return json.readValue(body, type.asSubclass(Entity.class));
        } catch (ClassNotFoundException | JsonProcessingException e) {
            // The cause would quote the body, which may hold a password's hash.
            throw ErrorCode.STORAGE.error(
                    "The catalog's row %s (%s) is damaged: %s",
                    id, kind, e.getClass().getSimpleName());
        }
    }
}
