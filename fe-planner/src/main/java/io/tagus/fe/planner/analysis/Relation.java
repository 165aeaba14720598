package io.tagus.fe.planner.analysis;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** A tree, and the names of its fields in the order in which a star lists them. */
record Relation(RelNode rel, List<Field> fields) {
    RelDataType typeOf(Field field) {
        return rel.getRowType().getFieldList().get(field.index()).getType();
    }

    /** The fields that a column's name can mean. Its letter case does not matter. */
    List<Field> find(List<String> name) {
        List<String> qualifier = name.subList(0, name.size() - 1);
        String column = name.get(name.size() - 1);
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(column) && field.isUnder(qualifier))
                .toList();
    }

    Relation in(String database, String table) {
        return new Relation(
                rel, fields.stream().map(field -> field.in(database, table)).toList());
    }
}
