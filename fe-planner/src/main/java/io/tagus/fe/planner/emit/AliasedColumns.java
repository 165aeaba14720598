package io.tagus.fe.planner.emit;

import java.util.AbstractList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** The SQL of each column of a table in FROM. It notes which are asked for, so that the table need yield no others. */
final class AliasedColumns extends AbstractList<String> {
    private final String alias;
    private final int size;
    private final BitSet asked;

    AliasedColumns(String alias, int size, BitSet asked) {
        this.alias = alias;
        this.size = size;
        this.asked = asked;
    }

    /** The columns of two tables, one after the other. */
    static List<String> both(List<String> left, List<String> right) {
        return new AbstractList<>() {
            @Override
            public String get(int place) {
                return place < left.size() ? left.get(place) : right.get(place - left.size());
            }

            @Override
            public int size() {
                return left.size() + right.size();
            }
        };
    }

    @Override
    public String get(int place) {
        asked.set(Objects.checkIndex(place, size));
        return alias + ".c" + place;
    }

    @Override
    public int size() {
        return size;
    }
}
