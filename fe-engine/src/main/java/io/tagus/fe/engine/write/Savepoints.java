package io.tagus.fe.engine.write;

import io.tagus.common.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The named points of a transaction, in the order in which they were set. */
public final class Savepoints {
    private static final int MOST = 1024;

    private record Point(String name, Runnable undo) {}

    private final Supplier<Runnable> mark;
    private final List<Point> points = new ArrayList<>();

    /** @param mark gives what will undo everything that the transaction does from now on */
    Savepoints(Supplier<Runnable> mark) {
        this.mark = mark;
    }

    /** Moves the point, if the name has one. */
    public void set(String name) {
        points.removeIf(point -> point.name.equals(name));
        if (points.size() == MOST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A transaction may have %s savepoints. RELEASE some.", MOST);
        }
        points.add(new Point(name, mark.get()));
    }

    public boolean has(String name) {
        return place(name) >= 0;
    }

    /** Keeps the point, and forgets the later ones. */
    public void rollBackTo(String name) {
        int place = place(name);
        points.get(place).undo.run();
        points.subList(place + 1, points.size()).clear();
    }

    /** Forgets the point and the later ones. */
    public void release(String name) {
        points.subList(place(name), points.size()).clear();
    }

    private int place(String name) {
        return points.stream().map(Point::name).toList().indexOf(name);
    }
}
