apiVersion: v2
name: example-ccm
description: A CCM that lacks a toleration, and has a flag that its program has dropped.
version: 1.0.0
appVersion: v1.0.0
