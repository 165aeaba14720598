package io.tagus.benchmark.speed;

import io.tagus.benchmark.tpch.TpchData;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What every workload of a run is told, and where it reports.
 *
 * @param folder for databases. It goes when the run ends
 * @param scale multiplies every number of rows
 * @param rounds how many are timed, after one that is not
 * @param spell how long a rate is measured in one round
 * @param warmUp how long Tagus does short calls before their rate is measured, while its code is compiled
 * @param steady how long inserts go on, to see whether they slow down
 */
record Bench(
        Path dataFolder,
        Path folder,
        double scale,
        int rounds,
        Duration spell,
        Duration warmUp,
        Duration steady,
        Consumer<Figure> figures,
        Consumer<String> notes) {

    /** Takes one measurement. */
    @FunctionalInterface
    interface Measure {
        double take() throws Exception;
    }

    TpchData data(int times) throws IOException {
        TpchData data = new TpchData(dataFolder.resolve("scale-" + scale * times), scale * times);
        data.generate();
        return data;
    }

    int scaled(int rows) {
        return (int) Math.max(1, rows * scale);
    }

    /** For each measure, its value in each timed round. They take turns, so that all meet the same noise. */
    List<List<Double>> inTurns(Measure... measures) throws Exception {
        List<List<Double>> values = new ArrayList<>();
        for (Measure measure : measures) {
            measure.take();
            values.add(new ArrayList<>());
        }
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < measures.length; i++) {
                values.get(i).add(measures[i].take());
            }
        }
        return values;
    }

    void report(String workload, String unit, List<Double> ours, String peer, List<Double> theirs, Figure.Goal goal) {
        figures.accept(new Figure(workload, unit, ours, peer, theirs, goal));
    }
}
