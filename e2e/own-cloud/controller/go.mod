module example.test/acme/controller

go 1.26
