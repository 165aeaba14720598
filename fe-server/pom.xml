<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tagus</groupId>
    <artifactId>tagus</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tagus-fe-server</artifactId>
  <description>The MySQL protocol, the command line and all wiring.</description>

  <properties>
    <!-- Tests tagged `clients` run outside programs, and are left to the profile of that name. -->
    <excludedGroups>clients</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tagus</groupId>
      <artifactId>tagus-fe-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tagus</groupId>
      <artifactId>tagus-be-node</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-core</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-jul</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j2-impl</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- For bin/tagus, which adds the modules' own classes. -->
            <id>libraries</id>
            <phase>process-classes</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>io.tagus</excludeGroupIds>
              <outputFile>${project.build.directory}/libraries.classpath</outputFile>
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
          <execution>
            <!-- A second version of the driver, which a test loads apart from the current one. -->
            <id>older-driver</id>
            <phase>process-test-classes</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>com.mysql</groupId>
                  <artifactId>mysql-connector-j</artifactId>
                  <version>8.4.0</version>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.directory}/drivers</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Needs `mariadb` on the PATH, /usr/sbin/mariadbd, MySQL 9's client in $MYSQL9, and PyMySQL and SQLAlchemy in /usr/bin/python3. -->
    <profile>
      <id>clients</id>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>
