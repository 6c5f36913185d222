module example.test/acme/fake

go 1.26
