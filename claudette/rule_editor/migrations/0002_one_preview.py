from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("policy", "0001_initial")]
    operations = [migrations.DeleteModel("Preview")]
