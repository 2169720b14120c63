module example.com/camping

go 1.22
