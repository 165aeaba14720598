package io.tagus.regression.server;

import io.tagus.fe.server.wiring.Frontend;
import io.tagus.fe.server.wiring.ServerOptions;
import io.tagus.fe.server.wiring.Surroundings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A frontend whose clock is off by the milliseconds on the last line of its input. Its arguments are a folder, a first offset, and settings. */
final class SteppedFrontend extends Clock {
    private volatile long offsetMillis;

    public static void main(String[] arguments) throws IOException {
        SteppedFrontend clock = new SteppedFrontend();
        clock.offsetMillis = Long.parseLong(arguments[1]);
        Map<String, String> settings = Stream.of(arguments)
                .skip(2)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        Frontend frontend = Frontend.start(
                ServerOptions.frontendAlone(
                        Path.of(arguments[0]), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), settings),
                new Surroundings(clock, new SecureRandom(), store -> store, (name, backend) -> backend, true));
        System.out.println("mysql -P" + frontend.address().getPort() + " ");
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .forEach(line -> clock.offsetMillis = Long.parseLong(line));
    }

    @Override
    public Instant instant() {
        return Instant.now().plusMillis(offsetMillis);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
