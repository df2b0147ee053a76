from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("learning", "0001_initial")]
    operations = [
        migrations.AddField("trainingrun", "base", models.CharField(blank=True, max_length=100)),
        migrations.AddField("trainingrun", "carries", models.IntegerField(default=0)),
    ]
