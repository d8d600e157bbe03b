// Makes a single-file app with the SDK's own bundler: OUTPUT-FOLDER plain|compressed HOST FILE...
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Microsoft.NET.HostModel.Bundle;

var options = args[1] == "compressed" ? BundleOptions.EnableCompression : BundleOptions.None;
var bundler = new Bundler(
    "App", args[0], options, OSPlatform.Linux, Architecture.X64, Environment.Version);
var files = args[3..].Select(path => new FileSpec(path, Path.GetFileName(path)));
bundler.GenerateBundle([new FileSpec(args[2], "App"), .. files]);
