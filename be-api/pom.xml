<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tagus</groupId>
    <artifactId>tagus</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tagus-be-api</artifactId>
  <description>What a frontend asks of a backend.</description>

  <dependencies>
    <dependency>
      <groupId>io.tagus</groupId>
      <artifactId>tagus-common</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
    </dependency>
  </dependencies>
</project>
