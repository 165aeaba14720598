package io.tagus.fe.cluster.snapshot;

import io.tagus.common.ErrorCode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables and views that a BACKUP or RESTORE names, to take them or to leave them out. */
public record Selection(boolean exclude, List<Item> items) {
    /** @param partitions empty for all */
    public record Item(
            String name, List<String> partitions, @Nullable String alias) {
        String newName() {
            return alias == null ? name : alias;
        }
    }

    /**
     * @param present the names to choose from
     * @param where what holds them, for errors
     */
    List<Item> choose(List<String> present, String where) {
        Set<String> named = new HashSet<>();
        for (Item item : items) {
            if (!present.contains(item.name())) {
                throw ErrorCode.NO_SUCH_TABLE.error("Table '%s' does not exist in %s", item.name(), where);
            }
            if (!named.add(item.name())) {
                throw ErrorCode.INVALID.error("Duplicated table: '%s' is named twice. Name it once.", item.name());
            }
            if (exclude && (item.alias() != null || !item.partitions().isEmpty())) {
                throw ErrorCode.INVALID.error(
                        "EXCLUDE takes whole tables. Name '%s' without PARTITION or AS.", item.name());
            }
        }
        return exclude
                ? present.stream()
                        .filter(name -> !named.contains(name))
                        .map(name -> new Item(name, List.of(), null))
                        .toList()
                : items;
    }

    static void checkWhole(Item view) {
        if (!view.partitions().isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "'%s' is a view, and has no partitions. Name it without PARTITION.", view.name());
        }
    }
}
