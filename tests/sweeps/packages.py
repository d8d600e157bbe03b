import shutil

from support import ilk
from sweeps import nuget
from sweeps.trees import assemblies_under, check_tree, in_parallel

VERSIONS = {
    "AngleSharp": "1.10.5",
    "Autofac": "9.3.3",
    "AutoMapper": "14.0.0",
    "AWSSDK.Core": "4.1.1.1",
    "BouncyCastle.Cryptography": "2.7.0",
    "Castle.Core": "5.2.1",
    "CsvHelper": "34.0.0",
    "Dapper": "2.1.89",
    "FluentValidation": "12.2.0",
    "FParsec": "1.1.1",
    "Google.Protobuf": "3.36.2",
    "HtmlAgilityPack": "1.13.1",
    "Humanizer.Core": "3.0.10",
    "log4net": "3.6.0",
    "Markdig": "1.6.0",
    "MediatR": "12.5.0",
    "MessagePack": "2.5.307",
    "Microsoft.EntityFrameworkCore": "10.0.15",
    "MimeKit": "4.18.2",
    "Mono.Cecil": "0.11.6",
    "Moq": "4.21.0",
    "Newtonsoft.Json": "13.0.4",
    "NLog": "6.2.2",
    "NodaTime": "3.3.7",
    "Npgsql": "10.0.3",
    "NUnit": "5.0.0",
    "Polly.Core": "8.9.1",
    "protobuf-net": "3.4.40",
    "RestSharp": "114.1.0",
    "Serilog": "4.4.0",
    "SharpZipLib": "1.4.2",
    "Spectre.Console": "0.57.2",
    "StackExchange.Redis": "3.4.35",
    "System.Reactive": "7.0.0",
    "YamlDotNet": "18.1.0",
}


def has_pdb(assembly):
    return "\n//# document " in ilk("dis", assembly, status=None).stdout


def sweep(work):
    """Every assembly of some popular NuGet packages comes back from text with nothing lost."""
    before = work / "before"
    for name, folder in nuget.fetch(VERSIONS).items():
        shutil.copytree(folder, before / name)
    with_pdb = sum(in_parallel(has_pdb, assemblies_under(before)))
    print(f"{len(VERSIONS)} packages, in which {with_pdb} assemblies have a PDB")
    return check_tree(before, work / "after")
