package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.node.repository.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("clients")
@SuppressWarnings("NullAway.Init")
class S3RepositoryTest extends RepositoryFlows {
    private S3Server s3;

    @BeforeAll
    void startS3(@TempDir Path temporary) throws IOException {
        s3 = new S3Server(temporary);
    }

    @AfterAll
    void stopS3() {
        s3.kill();
    }

    @Override
    String definition(String moreProperties) {
        return """
                WITH S3 ON LOCATION 's3://%s/all/%s' PROPERTIES ('s3.endpoint' = '%s', 's3.region' = 'us-east-1',
                's3.access_key' = '%s', 's3.secret_key' = '%s', 'use_path_style' = 'true', %s)""".formatted(
                        S3Server.BUCKET, name, s3.endpoint(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY, moreProperties);
    }

    @Override
    void whileDown(Runnable checks) throws IOException {
        s3.kill();
        try {
            checks.run();
        } finally {
            s3.start();
        }
    }

    @Test
    void aListingGoesOnPastItsFirstPage() {
        Repository objects = objects();
        List<String> keys =
                IntStream.range(1000, 2005).mapToObj(i -> "many/" + i).toList();
        keys.parallelStream().forEach(key -> objects.put(key, new byte[1]));

        assertThat(keys("many/")).isEqualTo(keys);
    }

    @Test
    void wrongKeysAndBucketsAreExplainedAndNoKeyIsShown() {
        String create = "CREATE REPOSITORY r " + definition("");
        List<String> shown = new ArrayList<>(List.of(
                server.error(create.replace(S3Server.SECRET_KEY, S3Server.SECRET_KEY + "x"))
                        .getMessage(),
                server.error(create.replace(S3Server.ACCESS_KEY, S3Server.ACCESS_KEY + "x"))
                        .getMessage(),
                server.error(create.replace(S3Server.BUCKET, "absent")).getMessage()));
        assertThat(shown.toString()).contains("SignatureDoesNotMatch", "InvalidAccessKeyId", "NoSuchBucket");

        shown.addAll(server.rows("SHOW REPOSITORIES"));
        shown.addAll(server.rows("SELECT SQL_TEXT FROM information_schema.query_log"));
        assertThat(shown.toString())
                .contains("CREATE REPOSITORY r")
                .doesNotContain(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
    }
}
